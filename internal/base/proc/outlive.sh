# Holds the output of a background process open, so that the process survives
# Tau. Tau reads that output for as long as it lives, and descriptor 3 ends when
# it dies. From then on this script appends to the log, which is $1.
#
# $2 is the log's limit in blocks of 512 bytes. There cat fails, and the log is
# cut to its last $3 bytes, after the note in $4.
read -r _ <&3
trap '' XFSZ
umask 077
until (ulimit -f "$2" && exec cat >>"$1"); do
	if [ ! -f "$1" ] || ! { printf %s "$4" && tail -c "$3" "$1"; } >"$1.new" || ! mv -f "$1.new" "$1"; then
		exec cat >/dev/null
	fi
done
