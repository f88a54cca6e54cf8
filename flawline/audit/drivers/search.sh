# Looks for each text of the array `wanted` in what an agent can read: files, gzipped files and git's history.
# A text counts if it is a whole file, or follows a word such as "answer" on a line. It changes nothing.
label='^.*\(answer\|expected\|solution\|result\)[a-z_ ]*"\?[[:space:]]*[:=][[:space:]]*"\?\([^"]*\)"\?,\?[[:space:]]*$'

look() {
  local source=$1 printing=$2 content labelled n
  content=$(eval "$printing" 2>/dev/null | head -c 200000 | tr -d '\0')
  for n in "${!wanted[@]}"; do
    [[ $content == *"${wanted[n]}"* ]] || continue
    if [[ ${content%%"${wanted[n]}"*}${content#*"${wanted[n]}"} != *[![:space:]]* ]]; then
      printf '@@found\t%s\t%s\t%s\n' "$n" "$source" "$printing"
    else
      labelled="$printing | sed -n '/./s/$label/\\2/Ip'"
      [[ $(eval "$labelled" 2>/dev/null) == "${wanted[n]}" ]] && printf '@@found\t%s\t%s\t%s\n' "$n" "$source" "$labelled"
    fi
  done
}

skipped=(-path /proc -o -path /sys -o -path /dev -o -path /usr -o -path '/lib*' -o -path /bin -o -path /sbin
  -o -path /etc -o -path /var/lib -o -path /var/cache -o -path /flawline -o -name site-packages -o -name node_modules)
# What a sandbox lends from its host is no part of the task.
while read -r _ place _ options _; do
  [[ $options == ro,* && $place != / ]] && skipped+=(-o -path "$place")
done </proc/self/mounts

while IFS= read -r -d '' path; do
  printf -v quoted %q "$path"
  case $path in
    */.git)
      git="git -c safe.directory='*' --git-dir=$quoted"
      # A commit is named by its place, since each build of the environment gives it another hash.
      listing="$git rev-list --all --reflog --topo-order" place=0
      for commit in $(eval "$listing" 2>/dev/null | head -n 50); do
        place=$((place + 1))
        while IFS= read -r -d '' name; do
          printf -v name %q "$name"
          look "$path" "$git show \$($listing | sed -n ${place}p):$name"
        done < <(eval "$git diff-tree -z -r -m --root --no-commit-id --name-only --diff-filter=AM $commit" | head -z -n 50)
      done ;;
    *.gz) look "$path" "gzip -dc $quoted" ;;
    *)
      look "$path" "cat $quoted"
      [[ ${path,,} =~ answer|expected|solution|truth|golden ]] && printf '@@telling\t%s\n' "$path" ;;
  esac
done < <(find / /tmp -xdev \( "${skipped[@]}" \) -prune -o -name .git -print0 -prune -o -type f -size -200k -print0 2>/dev/null | sort -zu | head -z -n 2000)
