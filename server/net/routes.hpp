#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hub/hub.hpp"

namespace ttt {

struct HttpRequest {
  std::string_view target;
  std::string_view if_none_match;
  Address address;
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string_view content_type = "text/plain; charset=utf-8";
  std::string_view cache_control = "no-store";
  std::vector<std::pair<std::string_view, std::string>> headers{};
};

/// What each GET is answered with.
class Routes {
 public:
  using Respond = std::function<void(HttpResponse)>;

  Routes(Hub& hub, std::function<std::string()> metrics) : hub_(hub), metrics_(std::move(metrics)) {}

  /// May respond before it returns, or later.
  void get(const HttpRequest& request, Respond respond) const;

 private:
  [[nodiscard]] HttpResponse answer_at_once(const HttpRequest& request) const;

  Hub& hub_;
  std::function<std::string()> metrics_;
};

[[nodiscard]] inline std::string_view path_of(std::string_view target) { return target.substr(0, target.find('?')); }

}  // namespace ttt
