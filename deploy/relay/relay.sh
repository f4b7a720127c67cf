#!/bin/sh
# Carries computers' calls to the worker's gateway.
#
# Computers live on Docker's default bridge, which has no route to compose's network, and an egress rule opens every
# port of an address. So the front takes an address on that bridge where nothing else listens, and hands each
# connection through a unix socket to the back, which is on compose's network.
set -eu

socket=/relay/gateway.sock

relay() {
  exec setpriv --reuid nobody --regid nogroup --clear-groups socat "$@"
}

front() {
  address=$1 port=$2
  if ! ip route show to match "$address" scope link | grep -q .; then
    bridge=$(ip route show scope link | cut -d ' ' -f 1)
    echo "GATEWAY_IP: $address is not on Docker's default bridge. In .env, choose an unused address in $bridge." >&2
    exit 1
  fi
  ip address add "$address/32" dev eth0
  relay "TCP4-LISTEN:$port,bind=$address,fork,reuseaddr,nodelay,backlog=512" "UNIX-CONNECT:$socket"
}

back() {
  host=$1 port=$2
  relay "UNIX-LISTEN:$socket,fork,unlink-early,backlog=512" "TCP4:$host:$port,nodelay"
}

"$@"
