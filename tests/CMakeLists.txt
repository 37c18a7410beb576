set(program_directory ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_library(test_settings INTERFACE)
target_include_directories(test_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_settings INTERFACE PAKU_SOURCE="${PROJECT_SOURCE_DIR}"
                                                   PAKU_BIN="${program_directory}")
target_link_libraries(test_settings INTERFACE m)

# These map the path of a third-party header, without its extension, to its library.
set_property(GLOBAL PROPERTY paku_target_of_cmocka PkgConfig::cmocka)
set_property(GLOBAL PROPERTY paku_target_of_jansson PkgConfig::jansson)
set_property(GLOBAL PROPERTY paku_target_of_libwebsockets PkgConfig::libwebsockets)
set_property(GLOBAL PROPERTY paku_target_of_sodium PkgConfig::libsodium)
set_property(GLOBAL PROPERTY paku_target_of_sqlite3 PkgConfig::sqlite3)
set_property(GLOBAL PROPERTY paku_target_of_uv PkgConfig::libuv)
set_property(GLOBAL PROPERTY paku_target_of_xxhash PkgConfig::libxxhash)
set_property(GLOBAL PROPERTY paku_target_of_z80ex ${PAKU_Z80EX})
set_property(GLOBAL PROPERTY paku_target_of_zlib PkgConfig::zlib)

# Links target to the libraries whose headers the files in ARGN include, and to no others, so that a
# change relinks only the programs that use it.
function(paku_link_included_libraries target)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    set(libraries test_settings)
    foreach(file ${ARGN})
        file(STRINGS ${file} include_lines REGEX "^#include ")
        foreach(line ${include_lines})
            string(REGEX REPLACE "^#include [<\"](.*)\\.h[>\"].*" "\\1" path "${line}")
            unset(library)
            while(path AND NOT library)
                get_property(library GLOBAL PROPERTY paku_target_of_${path})
                cmake_path(GET path PARENT_PATH path)
            endwhile()
            list(APPEND libraries ${library})
        endforeach()
    endforeach()
    list(REMOVE_ITEM libraries ${target})
    list(REMOVE_DUPLICATES libraries)
    target_link_libraries(${target} PUBLIC ${libraries})
endfunction()

# Each header in support/ is the interface of one library, which may have more files in a directory
# of the same name.
file(GLOB headers CONFIGURE_DEPENDS support/*.h)
foreach(header ${headers})
    cmake_path(GET header STEM stem)
    file(GLOB ${stem}_files CONFIGURE_DEPENDS support/${stem}.[ch] support/${stem}/*.[ch])
    add_library(support_${stem} STATIC ${${stem}_files})
    set_property(GLOBAL PROPERTY paku_target_of_tests/support/${stem} support_${stem})
endforeach()
foreach(header ${headers})
    cmake_path(GET header STEM stem)
    paku_link_included_libraries(support_${stem} ${${stem}_files})
endforeach()
target_sources(support_test_harness PRIVATE support/runner.c)

# Each C file in these directories is a program. Only unit/ has programs in its subdirectories.
foreach(category unit integration e2e bench tools)
    if(category STREQUAL unit)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${category}/*.c)
    else()
        file(GLOB sources CONFIGURE_DEPENDS ${category}/*.c)
    endif()
    if(NOT PAKU_WINDOW)
        list(FILTER sources EXCLUDE REGEX "/window[^/]*\\.c$")
    endif()
    foreach(source ${sources})
        cmake_path(GET source STEM stem)
        add_executable(${category}_${stem} ${source})
        paku_link_included_libraries(${category}_${stem} ${source})
        if(category MATCHES "unit|integration")
            # These use the CPU, not real time, and must not starve the end-to-end tests beside them.
            add_test(NAME ${category}_${stem} COMMAND nice $<TARGET_FILE:${category}_${stem}>)
            set_tests_properties(${category}_${stem} PROPERTIES TIMEOUT 1800)
        elseif(category STREQUAL e2e)
            add_test(NAME ${category}_${stem} COMMAND ${category}_${stem})
            set_tests_properties(${category}_${stem} PROPERTIES TIMEOUT 600)
        endif()
    endforeach()
endforeach()

# The load generator needs epoll.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    file(GLOB sources CONFIGURE_DEPENDS bench/load/*.[ch])
    add_executable(bench_stadium ${sources})
    paku_link_included_libraries(bench_stadium ${sources})
endif()

# Without PAKU_FUZZ these are never built, but tell the linter how to read their files.
file(GLOB sources CONFIGURE_DEPENDS fuzz/*.c)
add_custom_target(fuzzers DEPENDS tools_generate_fuzz_seeds)
foreach(source ${sources})
    cmake_path(GET source STEM stem)
    add_executable(fuzz_${stem} EXCLUDE_FROM_ALL ${source})
    paku_link_included_libraries(fuzz_${stem} ${source} ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/fuzz.h)
    target_link_libraries(fuzz_${stem} PUBLIC -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${stem})
endforeach()

if(PAKU_WEB)
    file(GLOB scripts CONFIGURE_DEPENDS web/*.test.js)
    if(NOT PAKU_WINDOW)
        list(FILTER scripts EXCLUDE REGEX "/window[^/]*\\.js$")
    endif()
    foreach(script ${scripts})
        cmake_path(GET script STEM stem)
        add_test(NAME web_${stem} COMMAND node ${script})
        # A browser that shared two cores with other tests could not keep a game in real time.
        set_tests_properties(web_${stem} PROPERTIES TIMEOUT 480 PROCESSORS 3
                             ENVIRONMENT PAKU_BIN=${PROJECT_BINARY_DIR}/bin)
    endforeach()
endif()

# Test ROMs for the emulator, built with the example program's script.
set(sweeper ${PROJECT_SOURCE_DIR}/docs/sweeper)
file(GLOB rom_sources CONFIGURE_DEPENDS roms/*.* ${sweeper}/*.*)
add_custom_command(OUTPUT roms/swarm.zip DEPENDS ${rom_sources}
                   COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${sweeper}
                           python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/roms/build.py roms)
add_custom_target(roms ALL DEPENDS roms/swarm.zip)
