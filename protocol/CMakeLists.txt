add_library(ttt_protocol STATIC analysis.cpp decode.cpp encode.cpp engine_streams.cpp flat_json.cpp state.cpp table.cpp text.cpp)
target_include_directories(ttt_protocol PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ttt_protocol PUBLIC ttt_tournament PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::utf8proc)
