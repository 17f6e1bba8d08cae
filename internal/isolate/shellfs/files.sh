# The requests of package shellfs. They need only POSIX tools, and either GNU's or BSD's stat.
# The codes from 10 on stand for the errors in files.go.

found() {
	[ -e "$1" ] && return
	set -- "${1%/*}"
	while [ -n "$1" ] && [ ! -e "$1" ]; do set -- "${1%/*}"; done
	[ -x "$1/" ] || return 11
	return 10
}

regular() {
	[ -d "$1" ] && return 12
	[ -f "$1" ] || return 13
}

tau_open() {
	found "$1" && regular "$1" || return
	[ -r "$1" ] || return 11
	cat "$1" 2>/dev/null || return 15
}

# kind prints a letter for the type of a file.
kind() {
	if [ -d "$1" ]; then printf d; elif [ -f "$1" ]; then printf f; else printf '?'; fi
}

tau_stat() {
	found "$1" || return
	kind "$1"
	stat -L -c ' %s %Y' "$1" 2>/dev/null || stat -L -f ' %z %m' "$1"
}

tau_list() {
	found "$1" || return
	[ -d "$1" ] || return 14
	[ -r "$1" ] || return 11
	for entry in "$1"/* "$1"/.[!.]* "$1"/..?*; do
		if [ -L "$entry" ]; then printf l; elif [ -e "$entry" ]; then kind "$entry"; else continue; fi
		printf '%s\0' "${entry##*/}"
	done
}

# tau_write replaces the file $1 by the $2 bytes on standard input. The old file
# stays until all of them are in a copy that has its mode.
tau_write() (
	file=$1 hops=0
	while [ -L "$file" ] && [ $((hops += 1)) -le 40 ]; do
		link=$(readlink "$file") || exit
		case $link in /*) file=$link ;; *) file=${file%/*}/$link ;; esac
	done
	temp=${file%/*}/.tau-$3.tmp
	# No trap runs after a kill, so each write removes what earlier ones have left in its folder.
	find "${file%/*}/" -maxdepth 1 -name '.tau-*.tmp*' -cmin +10 -exec rm -f {} + 2>/dev/null
	trap 'rm -f "$temp" 2>/dev/null' EXIT
	trap exit HUP PIPE TERM
	rm -f "$temp" "$temp.room" 2>/dev/null
	if [ -e "$file" ] || [ -L "$file" ]; then
		regular "$file" || exit
		[ -w "$file" ] || exit 11
		cp -p "$file" "$temp" || exit
	else
		mkdir -p "${file%/*}/" || exit
	fi
	cat >"$temp" && [ "$(wc -c <"$temp")" -eq "$2" ] || exit 15
	if [ -e "$file" ] && [ -n "$(find "$file" -links +1)" ]; then
		# A rename would part the file from its other names. The copy's space is still held, so check that there is more.
		cp "$temp" "$temp.room"
		room=$?
		rm -f "$temp.room"
		[ $room -eq 0 ] && cat "$temp" >"$file"
	else
		mv -f "$temp" "$file"
	fi
)
