#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace lexiscope {

/// An error whose message is written for the user: it says what failed, where, and what to do.
class Error : public std::runtime_error {
public:
    template <typename... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The request itself is wrong, such as an unknown model or a setting out of range.
class UsageError : public Error {
public:
    using Error::Error;
};

/// A write failed, most likely because the disk has no room.
class DiskFull : public Error {
public:
    using Error::Error;
};

/// A run's downloaded weights are no longer in the cache that held them.
class MissingDownload : public Error {
public:
    MissingDownload(const std::string& message, std::string revision)
        : Error("{}", message), source(std::move(revision)) {}

    std::string source;  ///< "hf:OWNER/NAME@COMMIT", which downloads the same weights again.
};

/// The user asked for the work to stop.
class Cancelled : public Error {
public:
    Cancelled() : Error("Cancelled.") {}
};

/// Messages about problems that did not stop the work.
using Warnings = std::vector<std::string>;

}  // namespace lexiscope
