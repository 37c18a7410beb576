cmake_minimum_required(VERSION 4.4)
project(paku VERSION 0.2.0 LANGUAGES C)

option(PAKU_WINDOW "Build the SDL window, if SDL2 is installed" ON)
option(PAKU_WEB "Build the web client, if clang can make WebAssembly" ON)
option(PAKU_TESTS "Build the tests and benchmarks, if cmocka is installed" ON)
option(PAKU_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PAKU_FUZZ "Build the fuzzers too, which requires clang" OFF)
option(PAKU_STRICT "Treat warnings, and parts that would be skipped, as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Development or Debug" FORCE)
endif()
if(CMAKE_C_BYTE_ORDER STREQUAL BIG_ENDIAN)
    message(FATAL_ERROR "paku needs a little-endian processor")
endif()

if(CMAKE_C_COMPILER_VERSION VERSION_LESS 16
   OR (CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_LESS 22))
    message(FATAL_ERROR "paku needs GCC 16 or clang 22, and ${CMAKE_C_COMPILER} is version "
                        "${CMAKE_C_COMPILER_VERSION}. Set CC to another one, and use a new build directory.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The Development build type is optimized enough to run the simulations, and quick to rebuild.
set(CMAKE_C_FLAGS_DEVELOPMENT "-O1 -g1")
if(CMAKE_BUILD_TYPE STREQUAL Release)
    include(CheckIPOSupported)
    check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()

add_compile_definitions(_GNU_SOURCE PAKU_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wmissing-prototypes -Wvla
                    $<$<BOOL:${PAKU_STRICT}>:-Werror>)
if(PAKU_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

if(PAKU_FUZZ)
    add_compile_options(-O1 -g -fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(GIF REQUIRED)
find_library(PAKU_HTTP_PARSER http_parser REQUIRED)
foreach(library inih jansson libcurl libnats libpng libqrencode libsodium libutf8proc libuv libwebsockets
                libxxhash libzip openssl popt sqlite3 zlib)
    pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
endforeach()

# Disables option because a dependency is missing, or fails in a strict build.
macro(paku_disable_option option missing feature)
    if(PAKU_STRICT)
        message(FATAL_ERROR "${missing} is not installed, and is needed for ${feature}")
    endif()
    message(NOTICE "Skipping ${feature}: ${missing} is not installed")
    set(${option} OFF)
endmacro()

# Disables option if library is missing. A minimum version, such as >=1.2, may follow.
macro(paku_require_library option library feature)
    if(${option})
        pkg_check_modules(${library} IMPORTED_TARGET ${library}${ARGN})
        if(NOT ${library}_FOUND)
            paku_disable_option(${option} ${library}${ARGN} "${feature}")
        endif()
    endif()
endmacro()
paku_require_library(PAKU_WINDOW sdl2 "the window")
paku_require_library(PAKU_WINDOW SDL2_ttf "the window" >=2.20)
paku_require_library(PAKU_TESTS cmocka "the tests")
find_program(PAKU_SDCC sdcc)
find_library(PAKU_Z80EX z80ex)
if(PAKU_TESTS AND NOT (PAKU_SDCC AND PAKU_Z80EX))
    paku_disable_option(PAKU_TESTS "sdcc or libz80ex" "the tests")
endif()

# Adds the current directory's static library. The project's root is on no include path: a target
# sees only its own directory and those of the targets it links, through links in the build tree.
function(paku_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
    file(RELATIVE_PATH directory ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    set(include_root ${PROJECT_BINARY_DIR}/include/${name})
    cmake_path(GET directory PARENT_PATH parent)
    file(MAKE_DIRECTORY ${include_root}/${parent})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${directory} SYMBOLIC)
    add_library(${name} STATIC ${arg_SOURCES})
    target_include_directories(${name} PUBLIC ${include_root})
    target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_property(GLOBAL PROPERTY paku_target_of_${directory} ${name})
endfunction()

file(GLOB library_files CONFIGURE_DEPENDS common/*/CMakeLists.txt proto/*/CMakeLists.txt
     server/*/CMakeLists.txt client/core/*/CMakeLists.txt)
list(TRANSFORM library_files REPLACE "/CMakeLists.txt$" "" OUTPUT_VARIABLE library_directories)
foreach(directory ${library_directories} server client/io client/solver client/cli)
    add_subdirectory(${directory})
endforeach()
if(PAKU_WINDOW)
    add_subdirectory(client/sdl)
endif()

include(client/web/web.cmake)
include(deploy/install.cmake)

if(PAKU_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
