#include <spdlog/spdlog.h>

#include <cstdlib>
#include <iostream>

#include "app/healthcheck.hpp"
#include "app/serve.hpp"
#include "app/settings.hpp"

int main(int argc, char** argv) {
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
    settings.healthcheck ? ttt::check_health(settings.net) : ttt::serve(settings);
    ttt::stop_logging(log_format);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    ttt::stop_logging(log_format);
    spdlog::error("{}", error.what());
    return EXIT_FAILURE;
  }
}
