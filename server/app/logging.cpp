#include "app/logging.hpp"

#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include <nlohmann/json.hpp>

namespace ttt {
namespace {

constexpr std::size_t queued_lines = 1'024;

/// The message as one line, whatever a path or another program's error has put in it.
class Message final : public spdlog::custom_flag_formatter {
 public:
  explicit Message(LogFormat format) : format_(format) {}

  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/, spdlog::memory_buf_t& line) override {
    std::string text(entry.payload.begin(), entry.payload.end());
    if (format_ == LogFormat::json) {
      // A path need not be UTF-8, so such bytes are replaced rather than refused.
      text = nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    } else {
      std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
    }
    line.append(text.data(), text.data() + text.size());
  }

  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<Message>(format_);
  }

 private:
  LogFormat format_;
};

void install(const std::shared_ptr<spdlog::logger>& logger, LogLevel level, LogFormat format) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<Message>('*', format)
      .set_pattern(format == LogFormat::json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":%*})"
                                             : "%Y-%m-%dT%T.%eZ %l: %*");
  logger->set_formatter(std::move(formatter));
  logger->set_level(static_cast<spdlog::level::level_enum>(level));
  spdlog::set_default_logger(logger);
}

}  // namespace

void start_logging(LogLevel level, LogFormat format) {
  // Lines are written by another thread, and the oldest are dropped, so a stuck reader of logs stalls no game.
  spdlog::init_thread_pool(queued_lines, 1);
  install(std::make_shared<spdlog::async_logger>("server", std::make_shared<spdlog::sinks::stderr_sink_mt>(),
                                                 spdlog::thread_pool(), spdlog::async_overflow_policy::overrun_oldest),
          level, format);
}

void stop_logging(LogFormat format) {
  // This keeps the logger alive until shutdown() has joined the thread that writes its lines.
  const auto in_use = spdlog::default_logger();
  spdlog::shutdown();
  install(std::make_shared<spdlog::logger>("server", std::make_shared<spdlog::sinks::stderr_sink_mt>()),
          LogLevel::error, format);
}

}  // namespace ttt
