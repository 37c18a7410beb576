#!/usr/bin/env bash
# Starts NATS, a primary with bots, workers, and Caddy as their load balancer, all on loopback. The
# database is deleted on exit.
set -euo pipefail
cd "$(dirname "$0")/.."

usage() {
    echo "usage: deploy/cluster.sh [--workers N] [--edges N] [--port N]"
    echo "  --workers N  the number of workers (default 2)"
    echo "  --edges N    the number of edges, each with its own URL (default 0)"
    echo "  --port N     the load balancer's port (default 7256); edges use the following ports"
    echo "               0 selects free ports"
}

worker_count=2
edge_count=0
port=7256
while (($# > 0)); do
    case $1 in
    --workers) worker_count=${2-} && shift ;;
    --edges) edge_count=${2-} && shift ;;
    --port) port=${2-} && shift ;;
    -h | --help) usage && exit 0 ;;
    *) usage >&2 && exit 2 ;;
    esac
    shift || { usage >&2 && exit 2; }
done
[[ $worker_count =~ ^[1-9][0-9]?$ && $edge_count =~ ^(0|[1-9][0-9]?)$ &&
    $port =~ ^(0|[1-9][0-9]{0,4})$ ]] || { usage >&2 && exit 2; }

# Waits until the server at URL $1 is healthy. Fails if the latest child process exits first.
wait_for_health() {
    until curl --silent --fail --noproxy '*' --max-time 5 --output /dev/null "$1/healthz"; do
        kill -0 $! 2>/dev/null || return 1
        sleep 0.1
    done
}

# Sets nats_url.
start_nats() {
    nats-server --addr 127.0.0.1 --port -1 --ports_file_dir "$temp_directory" \
        --jetstream --store_dir "$temp_directory" --log "$temp_directory/nats.log" &
    until nats_url=$(grep -hos 'nats://[^"]*' "$temp_directory"/*.ports); do
        kill -0 $! 2>/dev/null || { cat "$temp_directory/nats.log" >&2 && exit 1; }
        sleep 0.05
    done
}

# Sets balancer_port. Caddy would share a port with another Caddy instead of failing, and does not
# report the port that it selects, so a pakud binds the port first.
select_balancer_port() {
    start_server --listen "127.0.0.1:$port" --db "$temp_directory/pakud.db"
    balancer_port=$server_port
    { kill -KILL $! && wait $!; } 2>/dev/null || true
}

# The arguments are the workers' URLs.
start_balancer() {
    printf '{\n\tadmin off\n\tdefault_bind 127.0.0.1\n}\n' |
        cat - deploy/cluster.Caddyfile >"$temp_directory/Caddyfile"
    PAKU_SITE=http://:$balancer_port PAKU_WORKERS=$* HOME=$temp_directory \
        XDG_CONFIG_HOME=$temp_directory XDG_DATA_HOME=$temp_directory \
        caddy run --config "$temp_directory/Caddyfile" &>"$temp_directory/caddy.log" &
    wait_for_health "$public_url" || { cat "$temp_directory/caddy.log" >&2 && exit 1; }
}

# shellcheck source=deploy/launch.sh
source deploy/launch.sh
[[ -n ${PAKU_BIN-} ]] || build_targets pakud
PATH=$PATH:/usr/sbin:$PWD/build-tools/usr/sbin:$PWD/build-tools/usr/bin
for program in nats-server caddy; do
    command -v $program >/dev/null || deploy/unpack.sh $program
    command -v $program >/dev/null || { echo "Install $program first." >&2 && exit 1; }
done
command -v curl >/dev/null || { echo "Install curl first." >&2 && exit 1; }
create_temp_directory
# Workers would drain on SIGTERM, but there is nothing to save.
trap 'clean_up KILL 2>/dev/null' EXIT

select_balancer_port
public_url=http://127.0.0.1:$balancer_port
start_nats
shared_options=(--listen 127.0.0.1:0 --nats "$nats_url" --url "$public_url" --proxy 127.0.0.1)
start_server "${shared_options[@]}" --db "$temp_directory/pakud.db" --bots 4
worker_urls=()
for ((worker = 1; worker <= worker_count; worker++)); do
    start_server "${shared_options[@]}" --worker
    worker_urls+=("http://127.0.0.1:$server_port")
    wait_for_health "http://127.0.0.1:$server_port"
done
start_balancer "${worker_urls[@]}"

echo "Play at $public_url"
for ((edge = 1; edge <= edge_count; edge++)); do
    start_server --listen "127.0.0.1:$((port ? port + edge : 0))" --nats "$nats_url" --edge
    echo "Edge $edge: http://127.0.0.1:$server_port"
done
echo "Press Ctrl+C to stop all servers."
wait
