add_library(ttt_room STATIC decide.cpp settle.cpp transitions.cpp)
target_link_libraries(ttt_room PUBLIC ttt_engine)
