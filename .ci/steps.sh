# shellcheck shell=bash
# What .ci/run and .ci/full share. Each defines its steps as functions named step_NAME, and calls run_steps.

# shellcheck source=scripts/setup.sh
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/setup.sh"
cd "$source_dir" || exit
work_dir=$source_dir/build-ci
export VKD3D_SHADER_CACHE_PATH=0

lint_packages=("git: Git" "clang-format: clang-format 14" "clang-tidy: clang-tidy 14" "shellcheck: ShellCheck")

# Debian's lavapipe has no descriptor buffers, so only conda-forge's can run the bindless model.
use_current_lavapipe() {
    local prefix=$work_dir/lavapipe

    if [ ! -d "$prefix/share/vulkan/icd.d" ]; then
        command -v micromamba >/dev/null || fail "micromamba is needed, to install conda-forge's lavapipe."
        micromamba create -q -y -p "$prefix" -c conda-forge mesa-lavapipe vulkan-validation-layers
    fi
    # The layer's manifest gives a bare file name, by which the loader would find Debian's older layer.
    mkdir -p "$prefix/layers"
    sed 's|"libVkLayer|"../lib/libVkLayer|' "$prefix"/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json \
        >"$prefix/layers/validation.json"
    # The layer needs a newer C++ library than the one that a sanitiser or SPIRV-Tools would load first.
    ln -sf ../lib/libstdc++.so.6 ../lib/libgcc_s.so.1 "$prefix/layers"
    export LD_LIBRARY_PATH=$prefix/layers
    VK_DRIVER_FILES=$(echo "$prefix"/share/vulkan/icd.d/lvp_icd*.json)
    export VK_DRIVER_FILES VK_LAYER_PATH=$prefix/layers
}

# Several steps use this build. Debug information would add a fifth to its time.
release_options=(--enable-werror CFLAGS=-O2)

configure_release() {
    build_dir=$work_dir/release
    configure_build "${release_options[@]}"
}

# check_with_sanitizer NAME FLAGS. Optimising would cost more time than it saves the tests, which mostly wait for the
# driver. The proton flavour is built only here.
check_with_sanitizer() {
    build_dir=$work_dir/$1
    configure_build --enable-werror --enable-proton-abi CFLAGS="-O0 -g1 $2"
    use_current_lavapipe
    run_make check
}

list_files() {
    git ls-files -z --cached --others --exclude-standard -- "$@"
}

# Prints the values of some of the Makefile's variables.
make_variables() {
    make -C "$build_dir" --no-print-directory -s --eval "variables: ; @echo $(printf "\$(%s) " "$@")" variables
}

# Runs clang-tidy on every C file. The arguments go to clang-tidy.
run_clang_tidy() {
    install_packages "gcc-mingw-w64-x86-64-win32: mingw-w64, for its headers"
    configure_release
    run_make generated
    library_flags=$(make_variables DEFAULT_INCLUDES AM_CPPFLAGS)
    native_flags=$(make_variables DEFAULT_INCLUDES native_cppflags)
    port_flags=$(make_variables DEFAULT_INCLUDES port_cppflags SDL2_CFLAGS PNG_CFLAGS)
    export library_flags native_flags port_flags
    list_files '*.c' | (cd "$build_dir" && xargs -0 -n 1 -P "$(nproc)" "$source_dir/.ci/tidy-file" "$@")
}

# check_under_wine HOST CFLAGS
check_under_wine() {
    install_packages "gcc-mingw-w64-${1//_/-}-win32: mingw-w64" "wine: Wine" "libgl1: OpenGL" \
        "libgl1-mesa-dri: an OpenGL driver, for Wine's Direct3D 11"
    build_dir=$work_dir/$1
    configure_build --enable-werror --host="$1-w64-mingw32" CFLAGS="$2"
    run_make check
}

# Runs each step, even after one fails, and adds up the results. A step that runs no tests counts as one.
run_steps() {
    local step status log summary passed failed total_passed=0 total_failed=0 failed_steps=()

    for step; do
        declare -F "step_$step" >/dev/null \
            || fail "there is no step '$step'. There are: $(compgen -A function step_ | cut -c 6- | xargs)"
    done
    mkdir -p "$work_dir"
    install_packages "${build_packages[@]}" "${test_packages[@]}" "${lint_packages[@]}"

    for step; do
        echo "== $step, at $SECONDS s"
        log=$work_dir/$step.log
        (set -e -o pipefail; "step_$step") 2>&1 | tee "$log"
        status=${PIPESTATUS[0]}

        summary=$(grep -aE '^[0-9]+ passed, [0-9]+ failed' "$log" | tail -n 1)
        read -r passed _ failed _ <<<"${summary:-$((status == 0)) passed, 0 failed}"
        if [ "$status" != 0 ]; then
            failed_steps+=("$step")
            failed=$((failed ? failed : 1))
        fi
        total_passed=$((total_passed + passed))
        total_failed=$((total_failed + failed))
    done

    for step in "${failed_steps[@]}"; do
        grep -a -m 5 -E '^FAILED|error: ' "$work_dir/$step.log" | cut -c 1-200 | sed "s/^/$step: /"
    done
    echo "== done, at $SECONDS s${failed_steps[*]:+; these steps failed: ${failed_steps[*]}}"
    echo "$total_passed passed, $total_failed failed"
    [ "$total_failed" = 0 ]
}
