# Writes OUTPUT, a C++ source that holds each of FILES. Run at build time with `cmake -P`.
set(type.html "text/html; charset=utf-8")
set(type.css "text/css; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.svg "image/svg+xml")
set(type.json "application/json")
set(path.index.html "/")
set(path.asyncapi.json "/api/asyncapi.json")

foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  cmake_path(GET file EXTENSION LAST_ONLY extension)
  if(NOT DEFINED path.${name})
    set(path.${name} "/${name}")
  endif()
  file(SHA256 "${file}" hash)
  string(SUBSTRING "${hash}" 0 20 etag)
  file(SIZE "${file}" size)
  file(READ "${file}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND rows "    Asset{\"${path.${name}}\", \"${type${extension}}\", \"\\\"${etag}\\\"\", {\"${bytes}\", ${size}}},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include <array>

#include \"net/assets.hpp\"

std::span<const ttt::Asset> ttt::embedded_assets() {
  static constexpr std::array assets{
${rows}  };
  return assets;
}
")
