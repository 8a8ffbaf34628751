add_library(ttt_game STATIC game.cpp)
target_link_libraries(ttt_game PUBLIC ttt_base)
