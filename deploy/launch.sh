# shellcheck shell=bash
# Functions for the scripts that start servers. Source this file from the project root.

build_targets() {
    deploy/packages.sh build
    echo "Building..."
    cmake -B build >/dev/null
    cmake --build build --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$@" >/dev/null
}

# Sends the signal $1 to the script's child processes, waits for them, and removes temp_directory.
clean_up() {
    local child
    for child in $(jobs -p); do
        kill -s "$1" "$child" 2>/dev/null || true
    done
    wait
    rm -r "$temp_directory"
}

# Sets temp_directory. On exit, the script's child processes are stopped and the directory is removed.
create_temp_directory() {
    temp_directory=$(mktemp -d)
    trap 'clean_up TERM' EXIT
    trap 'exit 0' INT TERM HUP
}

# Starts pakud with the given options, waits until it listens, and sets server_port.
start_server() {
    local ready_line
    mkfifo "$temp_directory/ready"
    "${PAKU_BIN:-build/bin}/pakud" "$@" >"$temp_directory/ready" &
    if ! read -r ready_line <"$temp_directory/ready"; then
        echo "The server did not start. If its port is in use, choose another with --port." >&2
        exit 1
    fi
    rm "$temp_directory/ready"
    # shellcheck disable=SC2034 # The sourcing script reads it.
    server_port=${ready_line##*:}
}
