#!/bin/sh
# Builds C# with the compiler of the newest .NET SDK, in a fraction of the time that `dotnet build` takes.
# The arguments are the build folder and the sources. Exit code 127 tells the judge that the SDK is missing.
set -eu
dir=$1
shift

# Each list has lines that end in `VERSION [FOLDER]`, the newest last.
newest() { tail -n 1 | sed 's/^\([^ ]*\) \[\(.*\)\]$/\2\/\1/'; }
sdk=$(dotnet --list-sdks | newest)
runtime=$(dotnet --list-runtimes | sed -n 's/^Microsoft\.NETCore\.App //p' | newest)
compiler=$sdk/Roslyn/bincore/csc.dll
[ -f "$compiler" ] || { echo "dotnet has a runtime, but no SDK" >&2; exit 127; }

for library in "$runtime"/*.dll; do
  set -- "$@" "-reference:$library"
done
# A new project has these without naming them, since .NET 6. A function gets what its site gives.
version=${sdk##*/}
if [ "${version%%.*}" -ge 6 ] && [ ! -f "$dir/JudgeDriver.cs" ]; then
  printf 'global using global::System%s;\n' '' .Collections.Generic .IO .Linq .Threading .Threading.Tasks >"$dir/usings.cs"
  set -- "$@" "$dir/usings.cs"
fi
printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s"}}}\n' \
  "${runtime##*/}" >"$dir/main.runtimeconfig.json"
exec dotnet "$compiler" -nologo -noconfig -nostdlib -optimize+ -debug:portable -unsafe -warn:0 -codepage:65001 \
  -utf8output -fullpaths -langversion:latest -define:ONLINE_JUDGE "-out:$dir/main.dll" "$@"
