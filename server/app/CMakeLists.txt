file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tictactoe-server ${sources})
target_compile_definitions(tictactoe-server PRIVATE TTT_VERSION="${PROJECT_VERSION}")
target_link_libraries(tictactoe-server PRIVATE ttt_net ttt_store Boost::url CLI11::CLI11 PkgConfig::prometheus
                                               nlohmann_json::nlohmann_json spdlog::spdlog fmt::fmt)
set_target_properties(tictactoe-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                  INSTALL_RPATH_USE_LINK_PATH ON)
