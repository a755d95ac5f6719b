# Sourced by the vendor-* scripts, with the folder to fill as its argument.
vendor="$(cd "$(dirname "$0")/.." && pwd)/$1"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
: > "$vendor/LICENSES.txt"

# take PACKAGE@VERSION FILE NAME [FILE NAME]...
take() {
    tar -xzf "$(npm pack --silent "$1")"
    { printf '==== %s ====\n\n' "$1"; cat package/LICENSE*; echo; } >> "$vendor/LICENSES.txt"
    shift
    while (($#)); do
        cp "package/$1" "$vendor/$2"
        shift 2
    done
    rm -r package
}
