// Any bytes must give a request or a refusal, and the answer must be valid JSON with the right id.
#include <cstdlib>

#include <nlohmann/json.hpp>

#include "protocol/analysis.hpp"
#include "protocol/decode.hpp"
#include "protocol/encode.hpp"
#include "protocol/text.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using Json = nlohmann::json;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const auto [id, content] = ttt::decode_request(text);
  const auto* error = std::get_if<ttt::Error>(&content);
  const Json answer = Json::parse(error != nullptr ? ttt::encode_error(id, *error) : ttt::encode_pong(id));

  if (error == nullptr || error->code != ttt::ErrorCode::invalid_json) {
    const Json request = Json::parse(text);
    if (answer.contains("id") && answer["id"] != request.at("id")) std::abort();
  }

  // The other text that strangers control comes in a URL, and need not even be UTF-8.
  if (const auto code = ttt::read_room_code(text); code && ttt::read_room_code(*code) != code) std::abort();
  const auto analysis = ttt::analyse("", text);
  const auto* refusal = std::get_if<ttt::Error>(&analysis);
  if (!Json::accept(refusal != nullptr ? ttt::encode_error({}, *refusal) : std::get<std::string>(analysis)))
    std::abort();
  return 0;
}
