#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "app/engine.hpp"
#include "app/healthcheck.hpp"
#include "app/serve.hpp"
#include "app/settings.hpp"
#include "store/sqlite/backup.hpp"

namespace ttt {
namespace {

void back_up(const StoreChoice& store, const std::string& target) {
  const auto* file = std::get_if<SqliteFile>(&store);
  if (file == nullptr) {
    const bool in_memory = std::holds_alternative<InMemory>(store);
    throw std::runtime_error(std::string("--backup copies only an SQLite store, and this one is ") +
                             (in_memory ? "in memory" : "Redis: use redis-cli --rdb FILE"));
  }
  back_up_sqlite(file->path, target);
  spdlog::info("backed up {} to {}", file->path, target);
}

void run(const Settings& settings) {
  if (settings.healthcheck && settings.backup) throw std::runtime_error("give --healthcheck or --backup, not both");
  if (settings.engine_variant && !settings.engine) throw std::runtime_error("--variant goes only with --engine");
  if (settings.engine && (settings.healthcheck || settings.backup)) {
    throw std::runtime_error("--engine cannot go with another flag that replaces the server");
  }
  if (settings.engine) {
    run_engine(settings.engine_variant.value_or(default_variant), *settings.engine);
  } else if (settings.healthcheck) {
    check_health(settings.net);
  } else if (settings.backup) {
    back_up(settings.store, *settings.backup);
  } else {
    serve(settings);
  }
}

}  // namespace
}  // namespace ttt

int main(int argc, char** argv) {
  // A closed pipe and a file at its size limit would each kill the process. Ignored, they are failed writes.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  ttt::LogFormat log_format = ttt::LogFormat::text;
  try {
    const auto invocation = ttt::read_settings(argc, argv);
    if (const auto* printout = std::get_if<ttt::Printout>(&invocation)) {
      std::cout << printout->text;
      return EXIT_SUCCESS;
    }
    const auto& settings = std::get<ttt::Settings>(invocation);
    log_format = settings.log_format;
    if (settings.fault) throw std::runtime_error(*settings.fault);
    ttt::start_logging(settings.log_level, log_format);
    ttt::run(settings);
    ttt::stop_logging(log_format);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    ttt::stop_logging(log_format);
    spdlog::error("{}", error.what());
    return EXIT_FAILURE;
  }
}
