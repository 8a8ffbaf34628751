add_library(ttt_record STATIC downtime_record.cpp envelope.cpp filing.cpp game_record.cpp room_record.cpp
                              tournament_record.cpp)
target_include_directories(ttt_record SYSTEM PRIVATE ${protozero_headers})
target_link_libraries(ttt_record PUBLIC ttt_tournament PRIVATE PkgConfig::sodium)
