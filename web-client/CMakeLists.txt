find_program(ESBUILD esbuild REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.html *.css *.js)
file(GLOB files CONFIGURE_DEPENDS *.png *.webmanifest)
list(APPEND files ${PROJECT_SOURCE_DIR}/protocol/asyncapi.json)
set(embed ${PROJECT_SOURCE_DIR}/server/net/embed.cmake)
add_custom_command(
  OUTPUT assets.cpp
  COMMAND ${CMAKE_COMMAND} -DESBUILD=${ESBUILD} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR} "-DFILES=${files}"
          -DOUTPUT=assets.cpp -P ${embed}
  DEPENDS ${sources} ${files} ${embed}
  COMMENT "Joining and embedding the page"
  VERBATIM)
add_library(ttt_page STATIC ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
target_compile_options(ttt_page PRIVATE -Wno-overlength-strings)
target_link_libraries(ttt_page PRIVATE ttt_base)
set_target_properties(ttt_page PROPERTIES UNITY_BUILD OFF)
