#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hub/hub.hpp"
#include "net/message.hpp"

namespace ttt {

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

}  // namespace ttt
