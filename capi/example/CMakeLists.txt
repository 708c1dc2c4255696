cmake_minimum_required(VERSION 3.21)
project(penguins LANGUAGES C)

set(LINKAGE shared CACHE STRING "Which ash-outline library to link: shared or static")
find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)
find_package(ash_outline REQUIRED)

add_executable(penguins main.c gpu.c)
target_link_libraries(penguins PRIVATE ash_outline::${LINKAGE} Vulkan::Vulkan PNG::PNG $<$<BOOL:${UNIX}>:m>)
set_target_properties(penguins PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
