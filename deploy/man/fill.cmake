# Generates PAGE from TEMPLATE, with the --help output of PROGRAM and of each command that it lists.

execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE HELP COMMAND_ERROR_IS_FATAL ANY)
set(listing "${HELP}")
# The first pass adds the commands, and the second their subcommands.
foreach(pattern "[a-z]+" "[a-z]+ [a-z]+")
    string(REGEX MATCHALL "\n  paku ${pattern}" commands "${listing}")
    set(listing "")
    foreach(line ${commands})
        string(REPLACE "\n  paku " "" command ${line})
        string(REPLACE " " ";" command ${command})
        execute_process(COMMAND ${PROGRAM} ${command} --help OUTPUT_VARIABLE command_help
            COMMAND_ERROR_IS_FATAL ANY)
        string(APPEND listing "\n${command_help}")
    endforeach()
    string(APPEND HELP "${listing}")
endforeach()
string(REPLACE "-" "\\-" HELP "${HELP}")
# The help is formatted for 80 columns, so its lines would wrap at the page's usual indent.
set(HELP ".in 1n\n${HELP}.in")
configure_file(${TEMPLATE} ${PAGE} @ONLY)
file(TOUCH ${PAGE})
