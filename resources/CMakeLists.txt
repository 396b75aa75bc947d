# The built-in text is derived from the system's packages at build time; none of it is in the repository.
find_file(GCIDE_FILE gcide.dict.dz PATHS /usr/share/dictd REQUIRED DOC "From the dict-gcide package")
find_path(WORDNET_FOLDER data.noun PATHS /usr/share/wordnet REQUIRED DOC "From the wordnet-base package")
find_file(DING_FILE de-en PATHS /usr/share/trans REQUIRED DOC "From the trans-de-en package")
find_program(BIBLE_PROGRAM bible REQUIRED DOC "From the bible-kjv package")

lexiscope_sources(sources derive)
list(FILTER sources EXCLUDE REGEX "main.cpp$")
add_library(lexiscope-derivers STATIC ${sources})
target_link_libraries(lexiscope-derivers PUBLIC lexiscope-core)
add_executable(lexiscope-derive derive/main.cpp)
target_link_libraries(lexiscope-derive PRIVATE lexiscope-derivers)
set_target_properties(lexiscope-derive PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(data ${CMAKE_BINARY_DIR}/share/lexiscope)
file(GLOB written CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lessons/*.json nbest/* starters/*.json starters/*.safetensors)
foreach(name analogies.txt everyday.txt grammar.tsv senses.txt similarity.tsv weather.txt wordings.txt ${written})
    configure_file(${name} ${data}/${name} COPYONLY)
endforeach()
set(derived ${data}/dictionary.txt.zst ${data}/synonyms-new.txt.zst)
foreach(name sentences prose pos supersense category de-en synonyms)
    list(APPEND derived ${data}/${name}.txt.zst ${data}/${name}-valid.txt.zst ${data}/${name}-test.txt.zst)
endforeach()
# It depends on the deriver's sources rather than its binary, which is linked again after any change to core.
add_custom_command(
    OUTPUT ${derived}
    COMMAND ${BIBLE_PROGRAM} -f Gen1:1-Rev22:21 | $<TARGET_FILE:lexiscope-derive> ${GCIDE_FILE} ${WORDNET_FOLDER} ${data} ${DING_FILE}
    DEPENDS ${sources} derive/main.cpp ${GCIDE_FILE} ${WORDNET_FOLDER}/data.noun ${DING_FILE}
    COMMENT "Deriving the built-in corpora and tasks")
add_custom_target(lexiscope-data ALL DEPENDS ${data}/dictionary.txt.zst)
