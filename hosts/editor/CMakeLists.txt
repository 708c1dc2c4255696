cmake_minimum_required(VERSION 3.21)
project(editor LANGUAGES CXX)

find_package(Vulkan 1.3 REQUIRED)
find_package(PNG REQUIRED)
find_package(ash_outline REQUIRED)

add_executable(editor main.cpp gpu.cpp engine.cpp pipeline.cpp level.cpp outlines.cpp)
target_link_libraries(editor PRIVATE ash_outline::shared Vulkan::Vulkan PNG::PNG)
target_compile_definitions(editor PRIVATE SHADER_FOLDER="${PROJECT_SOURCE_DIR}/shaders/")
target_compile_features(editor PRIVATE cxx_std_20)
if(NOT MSVC)
    target_compile_options(editor PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
endif()
