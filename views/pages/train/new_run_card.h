#pragma once

#include "views/pages/background_action.h"
#include "views/widgets/card.h"
#include "views/widgets/chips.h"
#include "views/widgets/settings_form.h"

namespace lexiscope {

/// The form for a new run, with what the run would take.
class NewRunCard : public Card {
    Q_OBJECT

public:
    /// With `tuning`, it offers only the models that tune a base.
    explicit NewRunCard(Session& session, bool tuning = false);
    void showRequest(const RunRequest& request);
    /// As shown, with any base that it had to choose.
    const RunRequest& request() const { return request_; }

Q_SIGNALS:
    void edited(const RunRequest& request);
    void queued(const std::vector<std::string>& ids);
    /// With no sizes if the request cannot be planned.
    void estimated(const Estimate& estimate);

private:
    void change(const std::function<void(RunRequest&)>& edit);
    void showSources(const Family& family);
    void showBases(const Family& family);
    void estimate();

    Session& session_;
    bool tuning_;
    RunRequest request_;
    Json estimated_;  ///< What the estimate on show was made for.
    std::shared_ptr<const RunPlan> plan_;
    Task planning_{nullptr, Task::Stale::Finish};
    SettingsForm* form_;
    QComboBox* model_;
    std::map<std::string, QComboBox*> sources_;  ///< By role.
    std::map<std::string, QComboBox*> bases_;
    QComboBox* preset_;
    QLineEdit* name_ = makeField("Name");
    QLineEdit* vary_ = makeField("Sweep", "such as seed=1,2,3");
    QLabel* estimate_ = makeLabel({}, "caption", Wrap::Yes);
    QLabel* warnings_ = makeLabel({}, "warning", Wrap::Yes);
    QPushButton* train_ = makeButton("Train", "primary");
    QPushButton* jobs_ = makeButton("Train on other machines", "link");
};

// A request as the choices of the Train page, and back.
Json requestChoices(const RunRequest& request);
RunRequest requestFromChoices(const Json& choices);
/// The command that makes such a request.
std::string trainCommand(const Path& workspace, const RunRequest& request);

}  // namespace lexiscope
