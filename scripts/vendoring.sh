# Sourced by the vendor-* scripts, with the folder to fill as its argument.
scripts="$(cd "$(dirname "$0")" && pwd)"
vendor="$scripts/../$1"
shopt -s extglob
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
: > "$vendor/LICENSES.txt"

# take PACKAGE@VERSION FILE NAME [FILE NAME]...
take() {
    tar -xzf "$(npm pack --silent "$1")"
    { printf '==== %s ====\n\n' "$1"; cat package/@(LICENSE*|NOTICE*); echo; } >> "$vendor/LICENSES.txt"
    shift
    while (($#)); do
        cp "package/$1" "$vendor/$2"
        shift 2
    done
    rm -r package
}

# bundled PACKAGE@VERSION...
# A built file holds the package's dependencies too, so their licences are listed: each text once.
bundled() {
    npm install --silent --ignore-scripts --legacy-peer-deps --omit=optional --prefix bundle "$@"
    npm query --prefix bundle ':root *' | node "$scripts/licences.mjs" "$1" >> "$vendor/LICENSES.txt"
    rm -r bundle
}
