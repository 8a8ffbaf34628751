#include "record/game_record.hpp"

#include "base/ensure.hpp"
#include "record/archive.hpp"
#include "record/envelope.hpp"

namespace ttt {
namespace {

constexpr std::uint8_t past_game_format = 1;

/// A later format may add fields after these. A past game is never rewritten, so a reader can ignore them.
template <class Archive, class PastGameRef>
void lay_out_past_game(Archive& archive, PastGameRef& past) {
  archive(past.number, past.game, past.ended_at);
  for (auto& side : past.sides) {
    archive(side.name);
    if (auto* level = archive.optional(side.bot)) archive(*level);
  }
}

}  // namespace

std::string encode_past_game(const PastGame& past) {
  ensure(past.game.outcome().has_value(), "only a finished game goes into a history");
  std::string contents;
  archive::Writer writer(contents);
  lay_out_past_game(writer, past);
  return seal({past_game_format, contents});
}

std::optional<PastGame> decode_past_game(std::string_view body) {
  const auto envelope = unseal(body);
  if (!envelope) return std::nullopt;
  PastGame past;
  try {
    archive::Reader reader(envelope->contents);
    lay_out_past_game(reader, past);
  } catch (const protozero::exception&) {
    return std::nullopt;
  }
  return past.game.outcome() ? std::optional(std::move(past)) : std::nullopt;
}

}  // namespace ttt
