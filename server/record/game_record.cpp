#include "record/game_record.hpp"

#include "base/ensure.hpp"
#include "record/archive.hpp"
#include "record/envelope.hpp"

namespace ttt {
namespace {

/// Format 2 is for a tournament's game. A later one may add fields after these. A past game is never rewritten, so a
/// reader can ignore them.
template <class Archive, class PastGameRef>
void lay_out_past_game(Archive& archive, PastGameRef& past, std::uint8_t format) {
  archive(past.number, past.game, past.ended_at);
  for (auto& side : past.sides) {
    archive(side.name);
    if (auto* level = archive.optional(side.bot)) archive(*level);
  }
  if (format >= 2) archive(past.sides[0].entrant, past.sides[1].entrant);
}

}  // namespace

std::string encode_past_game(const PastGame& past) {
  ensure(past.game.outcome().has_value(), "only a finished game goes into a history");
  std::string contents;
  archive::Writer writer(contents);
  const std::uint8_t format = past.sides[0].entrant == 0 && past.sides[1].entrant == 0 ? 1 : 2;
  lay_out_past_game(writer, past, format);
  return seal({format, contents});
}

std::optional<PastGame> decode_past_game(std::string_view body) {
  const auto envelope = unseal(body);
  if (!envelope) return std::nullopt;
  PastGame past;
  try {
    archive::Reader reader(envelope->contents);
    lay_out_past_game(reader, past, envelope->format);
  } catch (const protozero::exception&) {
    return std::nullopt;
  }
  return past.game.outcome() ? std::optional(std::move(past)) : std::nullopt;
}

}  // namespace ttt
