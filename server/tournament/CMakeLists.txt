add_library(ttt_tournament STATIC decide.cpp pairing.cpp results.cpp standings.cpp tournament.cpp)
target_link_libraries(ttt_tournament PUBLIC ttt_room)
