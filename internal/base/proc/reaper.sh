# Ends the commands that were running when Tau died. Tau writes a line with
# their process IDs at each change, and the input ends when Tau does.
roots=
while read -r line; do roots=$line; done
[ -n "$roots" ] || exit 0

# Prints the ID, parent, group and session of each process. Where ps is needed
# it knows no sessions, and the group stands in.
processes() {
	if [ -r /proc/self/stat ]; then
		for file in /proc/[0-9]*/stat; do
			read -r stat <"$file" || continue
			# The fields follow the program's name, which may hold anything.
			set -- ${stat##*) }
			echo "${stat%% *} $2 $3 $4"
		done
	else
		ps -A -o pid= -o ppid= -o pgid= -o pgid=
	fi
}

# This is groupsUnder of tree_unix.go.
table=$(processes) known=" $roots " groups=$roots before=
while [ "$known" != "$before" ]; do
	before=$known
	set -- $table
	while [ $# -ge 4 ]; do
		case $known in
		*" $1 "*) ;;
		*" $2 "* | *" $4 "*)
			known="$known$1 "
			[ "$3" -gt 1 ] && groups="$groups $3"
			;;
		esac
		shift 4
	done
done

for group in $groups; do kill -s TERM -- "-$group"; done
sleep 0.25
for group in $groups; do kill -s KILL -- "-$group"; done
