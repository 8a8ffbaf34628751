find_package(Catch2 REQUIRED)

add_executable(ttt-tests
  unit/base/prefetch_test.cpp unit/base/short_queue_test.cpp
  unit/game/game_test.cpp unit/game/solver_test.cpp
  unit/room/decide_test.cpp unit/room/settle_test.cpp
  unit/protocol/decode_test.cpp unit/protocol/encode_test.cpp
  unit/store/sqlite_test.cpp unit/store/store_test.cpp
  unit/hub/hub_test.cpp unit/hub/room_record_test.cpp
  unit/net/admission_test.cpp unit/net/channel_test.cpp unit/net/websocket_test.cpp
  simulation/client.cpp simulation/faulty_store.cpp simulation/referee.cpp simulation/simulation_test.cpp)
target_include_directories(ttt-tests PRIVATE .)
target_compile_definitions(ttt-tests PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
# Tests take longer to optimise than to run.
target_compile_options(ttt-tests PRIVATE $<$<CONFIG:Release>:-Og>)
target_link_libraries(ttt-tests PRIVATE ttt_net ttt_store nlohmann_json::nlohmann_json spdlog::spdlog)

if(Catch2_VERSION VERSION_LESS 3)
  target_sources(ttt-tests PRIVATE unit/main.cpp)
  set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(ttt-tests PRIVATE Catch2::Catch2)
else()
  target_link_libraries(ttt-tests PRIVATE Catch2::Catch2WithMain)
endif()

include(Catch)
catch_discover_tests(ttt-tests)
add_test(NAME "includes point one way"
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layering.cmake)
