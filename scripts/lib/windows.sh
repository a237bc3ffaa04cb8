# shellcheck shell=bash
# The libraries for Windows. Nobody packages them for MinGW, so those that are more than headers are
# built from Debian 13's sources. ICU has a C interface, and comes as conda-forge's DLLs.

export GPUBENCH_WINDOWS=${GPUBENCH_WINDOWS:-${root:?}/.deps/windows}

# Debian 12's MinGW reads the names of files as Latin-1, and links the obsolete msvcrt.
windows_compiler=gxx_impl_win-64=14
windows_headers=(libboost1.83-dev libcli11-dev libfccp-dev nlohmann-json3-dev opencl-c-headers
  opencl-clhpp-headers)
windows_sources=(benchmark clblast fmtlib pugixml tomlplusplus)
windows_dlls=(icu vc14_runtime)

# The loader, OpenCL.dll, comes with every GPU driver. The linker needs only its functions' names.
add_opencl_import_library() {
  local usr=$GPUBENCH_WINDOWS/debian/usr
  { echo EXPORTS && grep -ohE '^cl[A-Z][A-Za-z0-9]+' "$usr/include/CL/cl.h" | sort -u; } >"$usr/OpenCL.def"
  PATH=$GPUBENCH_WINDOWS/mingw/bin:$PATH x86_64-w64-mingw32-dlltool --dllname OpenCL.dll \
    --input-def "$usr/OpenCL.def" --output-lib "$usr/lib/libOpenCL.a" &&
    echo usr/lib/libOpenCL.a | tee --append "$usr"/../contents/opencl-c-headers_* >/dev/null
}

# Builds and installs one, and lists its files as those of an unpacked package, for the notices.
add_windows_library() {
  local system=$GPUBENCH_WINDOWS/debian archive
  local source=$system/sources/$1
  say "Building $1 for Windows"
  archive=$(echo "$source"_*.orig.tar.?z)
  mkdir -p "$source" "$system/usr/share/doc/$1"
  tar --extract --file "$archive" --directory "$source" --strip-components=1 || return
  tar --extract --to-stdout --file "$source"_*.debian.tar.* debian/copyright \
    >"$system/usr/share/doc/$1/copyright" || return
  # None of their code is in a timed loop, and CLBlast takes long to optimise.
  { cmake -S "$source" -B "$source/build" -G Ninja --toolchain "$root/cmake/WindowsToolchain.cmake" \
    --no-warn-unused-cli -Wno-dev -DCMAKE_INSTALL_PREFIX="$system/usr" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG' -DBUILD_SHARED_LIBS=OFF -DFMT_{DOC,TEST}=OFF \
    -DBENCHMARK_ENABLE_{TESTING,WERROR}=OFF -DBENCHMARK_INSTALL_DOCS=OFF -DHAVE_STD_REGEX=ON \
    -DTUNERS=OFF -DOPENCL_ROOT="$system/usr" "${@:2}" &&
    cmake --build "$source/build" --parallel "$(job_count)" --target install; } >"$source.log" 2>&1 ||
    { tail -n 20 "$source.log" >&2 && return 1; }
  sed "s|^$system/||" "$source/build/install_manifest.txt" \
    >"$system/contents/$(basename "${archive%.orig.tar.*}")"
}

need_windows_libraries() {
  local stamp=$GPUBENCH_WINDOWS/gpubench-packages system=$GPUBENCH_WINDOWS/debian name
  local wanted="$windows_compiler ${windows_headers[*]} ${windows_sources[*]} ${windows_dlls[*]}"
  wanted+=" ${cudart_package:?}"
  need_environment MinGW "$GPUBENCH_WINDOWS/mingw" "$windows_compiler"
  if [[ $(cat "$stamp" 2>/dev/null) == "$wanted" ]]; then return; fi
  need_packages python3-pip
  rm -rf "$system"
  { CONDA_SUBDIR=win-64 from_conda_forge "ICU for Windows" "$GPUBENCH_WINDOWS/conda" "${windows_dlls[@]}" &&
    fetch_cudart win_amd64 "$GPUBENCH_WINDOWS" &&
    unpack_debian trixie amd64 "$system" download "${windows_headers[@]}" &&
    unpack_debian trixie amd64 "$system" source --download-only "${windows_sources[@]}" &&
    add_opencl_import_library; } ||
    die "the libraries for Windows could not be fetched into $GPUBENCH_WINDOWS."
  for name in "${windows_sources[@]}"; do
    add_windows_library "$name" || die "$name could not be built for Windows."
  done
  rm -r "$system/sources"
  echo "$wanted" >"$stamp"
}
