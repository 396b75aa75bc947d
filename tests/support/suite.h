#pragma once

#include <QTemporaryDir>
#include <QTest>

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <string>

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/strings.h"

namespace lexiscope::test {

using Strings = std::vector<std::string>;

bool registerSuite(const char* file, QObject* (*make)());

template <typename Suite>
QObject* makeSuite() {
    return new Suite;
}

/// Makes the class runnable as `lexiscope-tests NAME_test`, after its file.
#define LEXISCOPE_SUITE(Class) const bool registered##Class = registerSuite(__FILE__, makeSuite<Class>);

/// Compares anything that JSON can hold, and prints both sides if they differ.
#define CHECK_EQUAL(actual, ...) QCOMPARE(qString(toText(Json(actual))), qString(toText(Json(__VA_ARGS__))))

#define CHECK_NEAR(actual, expected, tolerance)                                                            \
    do {                                                                                                   \
        const double got = (actual);                                                                       \
        const double wanted = (expected);                                                                  \
        QVERIFY2(std::abs(got - wanted) <= (tolerance), fmt::format("{} is not {}", got, wanted).c_str()); \
    } while (false)

/// The text must contain every one of the parts.
#define CHECK_MENTIONS(text, ...) QCOMPARE(whatIsMissing((text), {__VA_ARGS__}), QString())

/// The statement must throw an error whose message contains every one of the parts.
#define CHECK_REFUSED(statement, ...) CHECK_MENTIONS(refusalOf([&] { statement; }), __VA_ARGS__)

QString whatIsMissing(const std::string& text, const Strings& parts);
std::string refusalOf(const std::function<void()>& work);

/// A folder that lasts as long as the test.
class Scratch {
public:
    Path operator/(const std::string& name) const {
        return (Path(folder_.path().toStdString()) / name).make_preferred();
    }
    Path write(const std::string& name, std::string_view bytes) const;

private:
    QTemporaryDir folder_;
};

std::string contentsOf(const Path& path);

}  // namespace lexiscope::test
