# The libraries whose own build systems cannot build for Windows from here, or would first build much else.
cmake_minimum_required(VERSION 3.25)
project(SmallLibraries LANGUAGES C CXX ASM)

set(bzip2 blocksort.c bzlib.c compress.c crctable.c decompress.c huffman.c randtable.c)
list(TRANSFORM bzip2 PREPEND ${SOURCES}/bzip2/)
add_library(bz2 STATIC ${bzip2})
install(FILES ${SOURCES}/bzip2/bzlib.h TYPE INCLUDE)

add_library(sqlite3 STATIC ${SOURCES}/sqlite3/sqlite3.c)
target_compile_definitions(sqlite3 PRIVATE SQLITE_ENABLE_COLUMN_METADATA SQLITE_ENABLE_MATH_FUNCTIONS)
install(FILES ${SOURCES}/sqlite3/sqlite3.h TYPE INCLUDE)

# The tokeniser needs ICU for the ends of words, and Qt needs it for encodings. Its data goes into the common library.
file(GLOB icu ${SOURCES}/icu/source/common/*.cpp ${SOURCES}/icu/assembly/*.S)
add_library(icuuc SHARED ${icu})
target_compile_definitions(icuuc PRIVATE U_COMMON_IMPLEMENTATION U_COMBINED_IMPLEMENTATION)
target_include_directories(icuuc PUBLIC ${SOURCES}/icu/source/common)
file(GLOB icu ${SOURCES}/icu/source/i18n/*.cpp)
add_library(icuin SHARED ${icu})
target_compile_definitions(icuin PRIVATE U_I18N_IMPLEMENTATION)
target_include_directories(icuin PRIVATE ${SOURCES}/icu/source/i18n)
target_link_libraries(icuin PRIVATE icuuc)
install(DIRECTORY ${SOURCES}/icu/source/common/unicode ${SOURCES}/icu/source/i18n/unicode TYPE INCLUDE)

install(TARGETS bz2 sqlite3 icuuc icuin)
