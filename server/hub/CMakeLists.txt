file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ttt_hub STATIC ${sources})
# The hub links no store: it sees only the interface.
target_link_libraries(ttt_hub PUBLIC ttt_protocol ttt_record PRIVATE PkgConfig::sodium spdlog::spdlog)
