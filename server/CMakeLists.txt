# One target a folder, each using only those above it.

add_library(ttt_base INTERFACE)
target_include_directories(ttt_base INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

add_library(ttt_game STATIC game/bot.cpp game/game.cpp game/solver.cpp)
target_link_libraries(ttt_game PUBLIC ttt_base)

add_library(ttt_room STATIC room/decide.cpp room/settle.cpp room/transitions.cpp)
target_link_libraries(ttt_room PUBLIC ttt_game)

add_library(ttt_store STATIC
  store/memory/memory_store.cpp store/memory/record_table.cpp
  store/redis/connection.cpp store/redis/link.cpp store/redis/redis_store.cpp
  store/sqlite/database.cpp store/sqlite/format.cpp store/sqlite/journal_page.cpp store/sqlite/ledger.cpp
  store/sqlite/sqlite_store.cpp)
target_link_libraries(ttt_store PUBLIC ttt_base Boost::headers Threads::Threads
                                PRIVATE PkgConfig::hiredis PkgConfig::sodium SQLite::SQLite3 spdlog::spdlog fmt::fmt)

# The hub links no store: it sees only the interface.
add_library(ttt_hub STATIC
  hub/address_limits.cpp hub/hub.cpp hub/loaded_room.cpp hub/matchmaker.cpp hub/room_record.cpp hub/rooms.cpp
  hub/secrets.cpp)
target_link_libraries(ttt_hub PUBLIC ttt_protocol PRIVATE PkgConfig::sodium spdlog::spdlog)

file(GLOB embedded CONFIGURE_DEPENDS ../web-client/*.html ../web-client/*.css ../web-client/*.js ../web-client/*.svg)
list(APPEND embedded ${PROJECT_SOURCE_DIR}/protocol/asyncapi.json)
add_custom_command(
  OUTPUT assets.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=assets.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/net/embed.cmake
  DEPENDS ${embedded} net/embed.cmake
  COMMENT "Embedding the page"
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/assets.cpp
                            PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION ON)

add_library(ttt_net STATIC
  net/admission.cpp net/channel.cpp net/client_address.cpp net/http.cpp net/listener.cpp net/poller.cpp
  net/routes.cpp net/send_queue.cpp net/websocket.cpp ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
target_link_libraries(ttt_net PUBLIC ttt_hub Boost::headers Threads::Threads PRIVATE Boost::url spdlog::spdlog)

add_executable(tictactoe-server
  app/healthcheck.cpp app/host.cpp app/logging.cpp app/main.cpp app/metrics.cpp app/serve.cpp app/setting_values.cpp
  app/settings.cpp)
target_compile_definitions(tictactoe-server PRIVATE TTT_VERSION="${PROJECT_VERSION}")
target_link_libraries(tictactoe-server PRIVATE ttt_net ttt_store Boost::url CLI11::CLI11 PkgConfig::prometheus
                                               spdlog::spdlog fmt::fmt)
set_target_properties(tictactoe-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                  INSTALL_RPATH_USE_LINK_PATH ON)
