// What libFuzzer calls. --reader=NAME chooses the reader, whose samples go into a folder of that name.

#include <QCoreApplication>

#include <iostream>

#include "tests/support/readers.h"

namespace {

const lexiscope::test::Reader* chosenReader = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    using namespace lexiscope;
    new QCoreApplication(*argc, *argv);  // it must outlive the readers' workspaces
    for (const test::Reader& reader : test::allReaders()) {
        if (QCoreApplication::arguments().contains(("--reader=" + reader.name).c_str())) chosenReader = &reader;
    }
    if (chosenReader == nullptr) {
        for (const test::Reader& reader : test::allReaders()) std::cout << reader.name << '\n';
        std::exit(0);
    }
    createFolder(chosenReader->name);
    for (size_t number = 0; const std::string& sample : chosenReader->samples)
        writeFile(Path(chosenReader->name) / std::to_string(number++), sample);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
    chosenReader->refusalOf({bytes, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
