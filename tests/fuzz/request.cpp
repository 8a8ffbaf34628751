// Any bytes must give a request or a refusal, and the answer must be valid JSON with the right id.
#include <nlohmann/json.hpp>

#include "base/ensure.hpp"
#include "protocol/analysis.hpp"
#include "protocol/decode.hpp"
#include "protocol/encode.hpp"
#include "protocol/text.hpp"

using namespace ttt;
using Json = nlohmann::json;

namespace {

void check_as_request(std::string_view text, Variant variant) {
  const auto [id, content] = decode_request(text, variant);
  const auto* error = std::get_if<Error>(&content);
  const Json answer = Json::parse(error != nullptr ? encode_error(id, *error) : encode_pong(id));
  if (error != nullptr && error->code == ErrorCode::invalid_json) return;
  const Json request = Json::parse(text);
  ensure(!answer.contains("id") || answer["id"] == request.at("id"), "the id comes back unchanged");
}

void check_as_list_of_moves(std::string_view text, Variant variant) {
  const auto asked = read_analysis_query({name_of(variant), text});
  const auto* refusal = std::get_if<Error>(&asked);
  ensure(Json::accept(refusal != nullptr ? encode_error({}, *refusal) : encode_analysis(std::get<Analysis>(asked))),
         "an analysis or its refusal is JSON");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  for (const Variant variant : all_variants()) {
    check_as_request(text, variant);
    // The other text that strangers control comes in a URL, and need not even be UTF-8.
    check_as_list_of_moves(text, variant);
  }
  const auto code = read_room_code(text);
  ensure(!code || read_room_code(*code) == code, "a code reads as itself");
  return 0;
}
