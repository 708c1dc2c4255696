# The imported targets, from library_dir, runtime_dir and include_dirs. The host brings Vulkan's headers.

set(shared_name "${CMAKE_SHARED_LIBRARY_PREFIX}ash_outline_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(static_library "${library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}ash_outline_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
# system_libraries are those of Rust's standard library.
if(WIN32)
    set(shared_library "${runtime_dir}/ash_outline_c.dll")
    set(import_library "${library_dir}/${CMAKE_IMPORT_LIBRARY_PREFIX}ash_outline_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    set(system_libraries ntdll userenv ws2_32 dbghelp)
else()
    set(shared_library "${library_dir}/${shared_name}")
    set(import_library "")
    set(system_libraries pthread m ${CMAKE_DL_LIBS})
endif()
if(ANDROID)
    set(system_libraries m dl log)
endif()
set(soname "${shared_name}")
if(APPLE)
    set(soname "@rpath/${shared_name}")
endif()

if(NOT TARGET ash_outline::shared)
    add_library(ash_outline::shared SHARED IMPORTED GLOBAL)
    set_target_properties(ash_outline::shared PROPERTIES
        IMPORTED_LOCATION "${shared_library}"
        IMPORTED_IMPLIB "${import_library}"
        IMPORTED_SONAME "${soname}"
        INTERFACE_INCLUDE_DIRECTORIES "${include_dirs}")

    add_library(ash_outline::static STATIC IMPORTED GLOBAL)
    set_target_properties(ash_outline::static PROPERTIES
        IMPORTED_LOCATION "${static_library}"
        INTERFACE_INCLUDE_DIRECTORIES "${include_dirs}"
        INTERFACE_LINK_LIBRARIES "${system_libraries}")
endif()
