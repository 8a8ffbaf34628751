add_library(ttt_record STATIC envelope.cpp game_record.cpp room_record.cpp)
target_include_directories(ttt_record SYSTEM PRIVATE ${protozero_headers})
target_link_libraries(ttt_record PUBLIC ttt_room PRIVATE PkgConfig::sodium)
