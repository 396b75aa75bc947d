#include "views/pages/query_card.h"

#include "views/theme/theme.h"

namespace lexiscope {

std::string QueryCard::failureOfOneRun(const std::function<void()>& work, std::optional<UnknownWord>& unknown) {
    try {
        work();
        return {};
    } catch (const Cancelled&) {
        throw;
    } catch (const MissingDownload&) {
        throw;
    } catch (const UnknownWord& word) {
        return unknown.emplace(word).what();
    } catch (const Error& error) {
        return error.what();
    }
}

void QueryCard::start(const Signature& signature, const std::vector<CardRequest>& requests, const Json& inputs,
                      const Json& look, Compute work, std::function<void(const void*)> show) {
    Json key = Json::array({inputs});
    for (const Request& request : requests) key.push_back(signature.key(request));
    signature_ = &signature;
    show_ = std::move(show);
    display_ = declaredAmong(signature.display, requests.front().given);
    const Json wanted{display_, look, theme().dark};
    if (std::exchange(look_, wanted) != wanted && hasAnswered(key)) return present();
    using Computed = std::pair<std::vector<CardRequest>, std::shared_ptr<const void>>;
    load(
        key,
        [requests, work = std::move(work)](const Progress& progress) {
            Computed computed{requests, nullptr};
            computed.second = work(computed.first, progress);
            return computed;
        },
        [this](const Computed& computed) {
            std::tie(answered_, drawing_) = computed;
            present();
        });
}

void QueryCard::present() {
    for (Request& request : answered_) {
        for (const Setting& option : signature_->display) request.given.erase(option.name);
    }
    setDisplayed(display_);
    // `show` may make the page ask again, which replaces both members, so work on copies.
    const auto [show, drawing] = std::pair(show_, drawing_);
    show(drawing.get());
}

void QueryCard::setDisplayed(const Json& options) {
    std::vector<std::string> lines;
    for (CardRequest& request : answered_) {
        request.given.merge_patch(options);
        lines.push_back(signature_->command(request.cache->workspace(), request));
    }
    setCommands(std::move(lines));
}

}  // namespace lexiscope
