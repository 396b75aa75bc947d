#include "core/store/verification.h"

#include <QFile>
#include <atomic>
#include <future>
#include <map>
#include <mutex>

#include "core/base/strings.h"
#include "core/store/workspace.h"

namespace lexiscope {
namespace {

/// The checksum verifications that this process has started. Each yields a description of any damage.
struct BackgroundChecks {
    struct Check {
        std::shared_future<std::string> damage;
        std::string runName;
        bool reported = false;

        bool hasEnded() const { return damage.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
    };

    ~BackgroundChecks() { ending = true; }

    std::atomic<bool> ending = false;
    std::mutex mutex;
    std::map<std::string, Check> byVersion;  ///< Declared last, so that its threads are joined first.
};

BackgroundChecks& backgroundChecks() {
    static BackgroundChecks checks;
    return checks;
}

/// Returns a description of any damage. If there is none, it creates the file `marker`.
std::string findDamage(const Path& file, const Path& marker) {
    try {
        verifyStoredFile(file, {.stopRequested = [] { return backgroundChecks().ending.load(); }});
    } catch (const Error& error) {
        return error.what();
    }
    std::error_code readOnly;  // If the marker cannot be written, the next process checks again.
    create_directories(marker.parent_path(), readOnly);
    std::ignore = QFile(marker).open(QIODevice::WriteOnly);
    return {};
}

}  // namespace

void verifyWeights(const Path& file, const std::string& runName, uint64_t largestAtOnce) {
    if (!exists(file) || file_size(file) <= largestAtOnce) return verifyStoredFile(file);
    const Path marker = file.parent_path().parent_path() / "cache" / "verified" /
                        fmt::format("{}-{}-{}", file.stem().string(), file_size(file),
                                    last_write_time(file).time_since_epoch().count());
    if (exists(marker)) return;
    BackgroundChecks& checks = backgroundChecks();
    const std::lock_guard lock(checks.mutex);
    BackgroundChecks::Check& check = checks.byVersion[marker.string()];
    if (!check.damage.valid()) check = {std::async(std::launch::async, findDamage, file, marker), runName};
    if (check.hasEnded() && !check.damage.get().empty()) throw Error("{}", check.damage.get());
}

Warnings takeDamageReports() {
    BackgroundChecks& checks = backgroundChecks();
    const std::lock_guard lock(checks.mutex);
    Warnings reports;
    for (auto& [version, check] : checks.byVersion) {
        if (check.hasEnded() && !std::exchange(check.reported, true) && !check.damage.get().empty())
            reports.emplace_back(unusableWeights(check.runName, check.damage.get()).what());
    }
    return reports;
}

void awaitVerification() {
    {
        const std::lock_guard lock(backgroundChecks().mutex);
        for (const auto& [version, check] : backgroundChecks().byVersion) check.damage.wait();
    }
    if (const Warnings reports = takeDamageReports(); !reports.empty()) throw Error("{}", reports.front());
}

Error unusableWeights(const std::string& runName, std::string_view cause) {
    if (cause.ends_with('.')) cause.remove_suffix(1);
    return Error(
        "The weights of {} cannot be used: {}. Restore it from a copy or a bundle, or duplicate the run to train it "
        "again.",
        inQuotes(runName), cause);
}

}  // namespace lexiscope
