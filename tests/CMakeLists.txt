find_package(Catch2 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*_test.cpp simulation/*.cpp)
add_executable(ttt-tests ${sources})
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
