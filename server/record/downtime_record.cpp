#include "record/downtime_record.hpp"

#include "record/archive.hpp"
#include "record/envelope.hpp"

namespace ttt {
namespace {

constexpr std::uint8_t downtime_format = 1;

template <class Archive, class DowntimeRef>
void lay_out_downtime(Archive& archive, DowntimeRef& downtime) {
  archive(downtime.noted_up_since, downtime.last_seen_up);
  for (auto& outage : archive.list(downtime.outages, Downtime::most_outages)) archive(outage.from, outage.until);
}

}  // namespace

std::string encode_downtime(const Downtime& downtime) {
  std::string contents;
  archive::Writer writer(contents);
  lay_out_downtime(writer, downtime);
  return seal({downtime_format, contents});
}

Downtime decode_downtime(std::string_view body) {
  const auto envelope = unseal(body);
  if (!envelope) return {};
  try {
    Downtime downtime;
    archive::Reader reader(envelope->contents);
    lay_out_downtime(reader, downtime);
    return downtime;
  } catch (const protozero::exception&) {
    return {};
  }
}

}  // namespace ttt
