#include "net/qr_code.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <qrcodegen/qrcodegen.hpp>

#include "net/message.hpp"
#include "protocol/text.hpp"

namespace ttt {
namespace {

/// A longer link would make a code too fine to scan from the back of a room, and slow to draw.
constexpr std::size_t longest_link = 256;
/// The light border that readers need, in modules.
constexpr int quiet_zone = 4;

bool is_invitation(std::string_view link) {
  if (link.size() > longest_link || !(link.starts_with("http://") || link.starts_with("https://"))) return false;
  if (!std::ranges::all_of(link, [](char c) { return c > ' ' && c <= '~' && c != '#'; })) return false;
  const std::string_view query = link.substr(path_of(link).size());
  if (!query.starts_with("?room=") && !query.starts_with("?tournament=")) return false;
  return read_room_code(query.substr(query.find('=') + 1)).has_value();
}

}  // namespace

std::variant<std::string, Error> qr_code_of(std::string_view link) {
  if (!is_invitation(link)) {
    return Error{
        ErrorCode::invalid_request,
        "link must be an http or https URL of up to 256 characters that ends in ?room=CODE or ?tournament=CODE",
        "link"};
  }
  const auto code = qrcodegen::QrCode::encodeText(std::string(link).c_str(), qrcodegen::QrCode::Ecc::MEDIUM);
  std::string dark;
  for (int y = 0; y < code.getSize(); ++y) {
    for (int x = 0; x < code.getSize(); ++x) {
      if (code.getModule(x, y)) dark += fmt::format("M{} {}h1v1h-1z", x + quiet_zone, y + quiet_zone);
    }
  }
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {0}" shape-rendering="crispEdges">)"
                     R"(<path fill="#fff" d="M0 0h{0}v{0}H0z"/><path d="{1}"/></svg>)",
                     code.getSize() + 2 * quiet_zone, dark);
}

}  // namespace ttt
