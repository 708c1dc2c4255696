# Builds the library with cargo, and installs it with its header, its GLSL include, and files for
# find_package and pkg-config. Under add_subdirectory it gives the same targets as find_package does:
# ash_outline::shared and ash_outline::static. It follows a toolchain file: see cmake/toolchain.cmake.
cmake_minimum_required(VERSION 3.21)
file(STRINGS ../Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(ash_outline VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_program(CARGO cargo REQUIRED NO_CMAKE_FIND_ROOT_PATH)
set(ASH_OUTLINE_CARGO_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Cargo's target directory")
include(cmake/toolchain.cmake)

set(outputs "${ASH_OUTLINE_CARGO_DIR}")
if(rust_target)
    string(APPEND outputs "/${rust_target}")
endif()
if(CMAKE_BUILD_TYPE STREQUAL "Debug")
    set(profile dev)
    set(library_dir "${outputs}/debug")
else()
    set(profile release)
    set(library_dir "${outputs}/release")
endif()
set(include_dirs "${PROJECT_SOURCE_DIR}/include")
set(runtime_dir "${library_dir}")
set(ash_outline_GLSL_DIR "${PROJECT_SOURCE_DIR}/../shaders/include" CACHE INTERNAL "")
include(cmake/targets.cmake)

# Without a name of its own, a library is recorded in programs by the path where it was built.
if(APPLE)
    list(APPEND rustc_flags "-Clink-arg=-Wl,-install_name,${soname}")
elseif(NOT WIN32)
    list(APPEND rustc_flags "-Clink-arg=-Wl,-soname,${soname}")
endif()

add_custom_target(ash_outline_cargo ALL
    COMMAND "${CMAKE_COMMAND}" -E env ${cargo_environment}
            "${CARGO}" rustc --locked --package ash-outline-c --lib --profile ${profile} ${cargo_flags}
            --target-dir "${ASH_OUTLINE_CARGO_DIR}" -- ${rustc_flags}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    BYPRODUCTS "${shared_library}" "${static_library}" ${import_library}
    USES_TERMINAL VERBATIM)
add_dependencies(ash_outline::shared ash_outline_cargo)
add_dependencies(ash_outline::static ash_outline_cargo)

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/ash_outline")
set(glsl_dir "${CMAKE_INSTALL_DATADIR}/ash-outline")
configure_package_config_file(cmake/ash_outline-config.cmake.in ash_outline-config.cmake
    INSTALL_DESTINATION "${config_dir}"
    PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR glsl_dir)
write_basic_package_version_file(ash_outline-config-version.cmake COMPATIBILITY AnyNewerVersion)

# The .pc files find everything from their own place, so that the prefix can be chosen late, or moved.
set(pc_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pc_include_dir "${pc_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH pc_glsl_dir "${pc_dir}" "${CMAKE_INSTALL_FULL_DATADIR}/ash-outline")
set(pc_libraries "-L\${libdir} -lash_outline_c")
configure_file(cmake/ash-outline.pc.in ash-outline.pc @ONLY)
# A file of its own, since a linker that finds both libraries takes the shared one even with --static.
cmake_path(GET static_library FILENAME static_name)
list(JOIN system_libraries " -l" system_flags)
set(pc_libraries "\${libdir}/${static_name} -l${system_flags}")
configure_file(cmake/ash-outline.pc.in ash-outline-static.pc @ONLY)

if(WIN32)
    install(PROGRAMS "${shared_library}" TYPE BIN)
else()
    install(PROGRAMS "${shared_library}" TYPE LIB)
endif()
install(FILES "${static_library}" ${import_library} TYPE LIB)
install(FILES include/ash_outline.h TYPE INCLUDE)
install(FILES "${ash_outline_GLSL_DIR}/ash_outline_mask.glsl" DESTINATION "${glsl_dir}")
install(FILES cmake/targets.cmake "${PROJECT_BINARY_DIR}/ash_outline-config.cmake"
              "${PROJECT_BINARY_DIR}/ash_outline-config-version.cmake"
        DESTINATION "${config_dir}")
install(FILES "${PROJECT_BINARY_DIR}/ash-outline.pc" "${PROJECT_BINARY_DIR}/ash-outline-static.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
