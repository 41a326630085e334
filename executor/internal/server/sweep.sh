# $1 is the server, and $2 its folder. Both it and the browser exit by themselves unless they hang.
read -r _
for _ in 1 2 3 4 5 6 7 8 9 10; do
  kill -0 "$1" || break
  sleep 0.1
done
kill -9 "-$1"
# The browser has a process group of its own, and is known by its folder.
if [ -d /proc/self ]; then
  for process in $(grep -lsF -- "--graphrun=$2" /proc/[0-9]*/cmdline); do
    process=${process#/proc/}
    kill -9 "-${process%/cmdline}"
  done
else
  pkill -9 -f -- "--graphrun=$2"
fi
rm -rf "$2"
