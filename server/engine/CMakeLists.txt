add_library(ttt_engine STATIC bot.cpp solver.cpp)
target_link_libraries(ttt_engine PUBLIC ttt_game)
